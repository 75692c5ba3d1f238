import { expect, test } from 'vitest';
import { listTools, optionOf, ToolOption } from '../../adapter/tools/definitions.ts';

const code = (text) => `\`${text}\``;

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.type === 'array') return `list of ${schema.minItems ?? 0} to ${schema.maxItems} ${typeOf(schema.items)}s`;
  if (schema.maximum !== undefined) return `number, ${schema.minimum ?? 0} to ${schema.maximum}`;
  return [schema.type].flat().join(' or ');
}

function rowsOf({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([name, schema]) => {
    const notes = [schema.description, schema.default !== undefined && `default ${code(schema.default)}`];
    const row = [
      code(prefix + name),
      typeOf(schema),
      required.includes(name) ? 'yes' : '',
      notes.filter(Boolean).join('; '),
    ];
    return [
      `| ${row.join(' | ')} |`,
      ...rowsOf(schema.items ?? schema, `${prefix}${name}${schema.items ? '[]' : ''}.`),
    ];
  });
}

function sectionOf({ name, description, inputSchema }) {
  const option = optionOf(name);
  return [
    `## ${name}`,
    ...(option ? [`Listed only while enabled: ${code(`reins mcp --enable ${option}`)}, or its switch in DSH.`] : []),
    ...description.split('\n'),
    ['| Argument | Type | Required | Notes |', '|---|---|---|---|', ...rowsOf(inputSchema)].join('\n'),
  ].join('\n\n');
}

test('docs/tools.md is what the definitions say (to rewrite it, run this file with -u)', async () => {
  const page = [
    '# Tools',
    'DSH, `reins mcp` and `reins call` serve the same tools, and each description below is the one that the model reads. ' +
      'Results are plain text. Any tool can answer `refused CODE …` with the cause and the next step; ' +
      'wrong arguments give `refused INVALID_ARGUMENT`.',
    'A slip with one meaning is taken as meant: `null` or `""` for an optional argument, JSON text for a list or object, ' +
      'one step in place of a list, a number or boolean as text, and other capitals or separators in a name. ' +
      '`browser_tabs` with only a `url` opens it. `browser_navigate` takes `refresh` and `go back` for moves, and ' +
      'refuses any other lone word: write a host without a dot as `http://wiki`.',
    'This page is generated from `adapter/tools/definitions.ts` by `npx vitest run test/unit/tool-reference.test.ts -u`.',
    ...listTools(ToolOption.options).map(sectionOf),
  ];
  await expect(`${page.join('\n\n')}\n`).toMatchFileSnapshot('../../docs/tools.md');
});
