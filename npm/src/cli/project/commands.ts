import type { Command } from 'commander';
import { addAgents } from './agents.js';
import { addCan } from './can.js';
import { addExplain } from './explain.js';
import { addMigrate } from './migrate.js';
import { addReview } from './review.js';
import { addValidate } from './validate.js';

export function addProjectCommands(program: Command): void {
  addValidate(program);
  addExplain(program);
  addAgents(program);
  addCan(program);
  addReview(program);
  addMigrate(program);
}
