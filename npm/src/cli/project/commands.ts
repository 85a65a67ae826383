import type { Command } from 'commander';
import { addAgents } from './agents.js';
import { addCan } from './can.js';
import { addCheck } from './check.js';
import { addExplain } from './explain.js';
import { addInit } from './init.js';
import { addMigrate } from './migrate.js';
import { addReplay } from './replay.js';
import { addReview } from './review.js';
import { addValidate } from './validate.js';
import { addWho } from './who.js';

export function addProjectCommands(program: Command): void {
  addValidate(program);
  addExplain(program);
  addAgents(program);
  addCan(program);
  addWho(program);
  addInit(program);
  addCheck(program);
  addReview(program);
  addReplay(program);
  addMigrate(program);
}
