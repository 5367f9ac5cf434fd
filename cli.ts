#!/usr/bin/env node
import { Command } from 'commander';

const program = new Command('cloudpost');
await program.parseAsync();
