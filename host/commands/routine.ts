import type { Command } from 'commander';

/** A value may hold commas, so only repeating the option makes a list. */
const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function register(program: Command): void {
  program
    .command('run')
    .description('run a saved routine with no model, once or for each row of a sheet')
    .argument('<name>')
    .option('--set <input=value>', 'a value for an input; repeatable', repeated)
    .option('--each <file>', 'a CSV or TSV sheet whose headers name the inputs')
    .option('--again', 'also send the rows that were sent before')
    .option('--row <numbers>', 'only these rows, as the spreadsheet numbers them; repeatable', repeated)
    .option('--results <file>', 'where to write the results (default: beside the sheet)')
    .option('--browser <name>', '"own", or one of yours (default: the kind that it was made in)')
    .option('--workspace <directory>', 'the folder for uploads (default: the current directory)')
    .option('--json', 'print one JSON object')
    .action(async (name, options) => (await import('../routines/run.ts')).run(name, options));

  const manage = () => import('../routines/manage.ts');
  const routine = program.command('routine').description('list, show, export or drop saved routines');

  routine
    .command('list', { isDefault: true })
    .description('list the routines, with their sites and inputs')
    .option('--json', 'print JSON')
    .action(async (options) => (await manage()).list(options));

  routine
    .command('show')
    .description("show a routine's steps")
    .argument('<name>')
    .option('--json', 'print its file')
    .action(async (name, options) => (await manage()).show(name, options));

  routine
    .command('export')
    .description('print a routine as a Playwright test')
    .argument('<name>')
    .action(async (name) => (await manage()).exportTest(name));

  routine
    .command('drop')
    .description('delete a routine')
    .argument('<name>')
    .action(async (name) => (await manage()).drop(name));
}
