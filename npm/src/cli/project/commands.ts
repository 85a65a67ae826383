import type { Command } from 'commander';
import { addValidate } from './validate.js';

export function addProjectCommands(program: Command): void {
  addValidate(program);
}
