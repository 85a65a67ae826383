const { readFileSync } = require('node:fs');
const { validate } = require('agent-remit');

console.log(validate(readFileSync('kortix.yaml', 'utf8')).valid, validate('agents: [').valid);
