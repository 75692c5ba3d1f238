import type { JSX } from 'preact';
import type { StateValue } from 'xstate';
import { leavesOf } from '../../runtime/journal/actors.ts';
import type { Drawing, JournalEvent } from '../../runtime/journal/format.ts';
import { eventName } from '../../runtime/journal/sentences.ts';
import {
  type Box,
  edgeName,
  inPlaceNames,
  LINE,
  labelLines,
  nameOf,
  type Picture,
  type Point,
  parentOf,
  textWidth,
} from './picture.ts';

type Edge = Drawing['edges'][number];

/** From back to front. */
const LOOKS = ['faint', 'open', 'travelled', 'lit'] as const;
type Look = (typeof LOOKS)[number];

interface Props {
  /** What a screen reader calls it. */
  label: string;
  picture: Picture;
  value?: StateValue;
  /** The steps that led to `value`, oldest first. */
  trail?: JournalEvent[];
}

const isIn = (value: StateValue | null | undefined, id: string): boolean =>
  leavesOf(value).some((leaf) => id === '' || leaf === id || leaf.startsWith(`${id}.`));

/** A record names no transition, but its event and its two states do: the innermost one that fits them. */
function takenEdges({ nodes, arrows }: Picture, last: JournalEvent | undefined): Edge[] {
  if (!last) return [];
  const fitting = [...arrows.flatMap(({ edges }) => edges), ...nodes.flatMap(({ inPlace }) => inPlace)].filter(
    ({ from, to, event }) =>
      (last.from === null ? event === '' : event === last.type && isIn(last.from, from)) && isIn(last.to, to ?? from),
  );
  return fitting.filter((edge) => !fitting.some(({ from }) => from !== edge.from && from.startsWith(edge.from)));
}

export function Chart({ label, picture, value, trail = [] }: Props): JSX.Element {
  const last = trail.at(-1);
  const taken = takenEdges(picture, last);
  const travelled = new Set(trail.flatMap((step) => takenEdges(picture, step)));
  const isLit = ({ edges }: { edges: Edge[] }): boolean => edges.some((edge) => taken.includes(edge));
  function lookOf({ edges }: { edges: Edge[] }): Look {
    if (isLit({ edges })) return 'lit';
    if (edges.some((edge) => travelled.has(edge))) return 'travelled';
    return value === undefined || edges.some(({ from }) => isIn(value, from)) ? 'open' : 'faint';
  }
  return (
    <svg
      xmlns="http://www.w3.org/2000/svg"
      class="chart"
      viewBox={`0 0 ${picture.width} ${picture.height}`}
      width={picture.width}
      height={picture.height}
      role="img"
      aria-label={label}
    >
      {['head', 'lit-head'].map((id) => (
        <marker
          key={id}
          id={id}
          viewBox="0 0 8 8"
          refX="7"
          refY="4"
          markerWidth="8"
          markerHeight="8"
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 .5 8 4 0 7.5z" />
        </marker>
      ))}
      {picture.nodes.map((node) => (
        <State
          key={node.id}
          node={node}
          isParent={picture.nodes.some(({ id }) => parentOf(id) === node.id)}
          look={isIn(value, node.id) ? 'active' : trail.some(({ to }) => isIn(to, node.id)) ? 'visited' : undefined}
          lit={isLit({ edges: node.inPlace }) ? eventName(last?.type ?? '') : undefined}
        />
      ))}
      {picture.arrows
        .map((arrow) => ({ arrow, look: lookOf(arrow) }))
        .sort((one, other) => LOOKS.indexOf(one.look) - LOOKS.indexOf(other.look))
        .map(({ arrow, look }) => (
          <Transition
            key={`${arrow.from} ${arrow.to}`}
            arrow={arrow}
            look={look}
            text={look === 'lit' && last?.from ? [eventName(last.type)] : labelLines(arrow, picture.lines)}
          />
        ))}
    </svg>
  );
}

function State(props: {
  node: Picture['nodes'][number];
  isParent: boolean;
  look?: 'active' | 'visited';
  lit?: string;
}): JSX.Element {
  const { node, isParent, look, lit } = props;
  const { x, y, width, height } = node;
  const names = inPlaceNames(node);
  const atLeft = isParent || names.length > 0;
  return (
    <g class={`state ${node.kind}${isParent ? ' parent' : ''}${look ? ` ${look}` : ''}`} data-state={node.id}>
      <rect x={x} y={y} width={width} height={height} rx="8" />
      {node.kind === 'final' && <rect class="inner" x={x + 3} y={y + 3} width={width - 6} height={height - 6} rx="5" />}
      {node.initial && <circle cx={x + 10} cy={y + 16} r="3" />}
      <text
        class="name"
        x={atLeft ? x + (node.initial ? 19 : 11) : x + width / 2}
        y={y + 21}
        text-anchor={atLeft ? 'start' : 'middle'}
      >
        {nameOf(node)}
      </text>
      {names.map((name, line) => (
        <text key={name} class={name === lit ? 'in-place lit' : 'in-place'} x={x + 11} y={y + 39 + line * LINE}>
          ↻ {name}
        </text>
      ))}
    </g>
  );
}

function Transition(props: { arrow: Picture['arrows'][number]; look: Look; text: string[] }): JSX.Element {
  const { arrow, look, text } = props;
  const lit = look === 'lit';
  const place = arrow.label ?? (lit ? midway(arrow.points) : undefined);
  const width = Math.max(...text.map(textWidth)) + (lit ? 14 : 6);
  const height = text.length * LINE + (lit ? 6 : 0);
  const [x, y] = place ? [place.x + place.width / 2, place.y + (place.height - height) / 2] : [0, 0];
  return (
    <g class={`arrow ${look}`} data-arrow={`${arrow.from} ${arrow.to}`}>
      <title>{arrow.edges.map(edgeName).join('\n')}</title>
      <path d={roundedPath(arrow.points)} marker-end={lit || look === 'travelled' ? 'url(#lit-head)' : 'url(#head)'} />
      {place && (
        <rect x={Math.round(x - width / 2)} y={y} width={Math.round(width)} height={height} rx={lit ? 10 : 3} />
      )}
      {place &&
        text.map((line, index) => (
          <text key={line} x={x} y={y + (lit ? 14 : 11) + index * LINE} text-anchor="middle">
            {line}
          </text>
        ))}
    </g>
  );
}

function midway([from = { x: 0, y: 0 }, to = from]: Point[]): Box {
  return { x: from.x, y: from.y, width: to.x - from.x, height: to.y - from.y };
}

function roundedPath(points: Point[]): string {
  const toward = (from: Point, to: Point): string => {
    const share = Math.min(0.5, 6 / Math.hypot(to.x - from.x, to.y - from.y));
    return `${Math.round(from.x + (to.x - from.x) * share)} ${Math.round(from.y + (to.y - from.y) * share)}`;
  };
  return points
    .map((point, index) => {
      const before = points[index - 1];
      const after = points[index + 1];
      if (!before || !after) return `${before ? 'L' : 'M'}${point.x} ${point.y}`;
      return `L${toward(point, before)}Q${point.x} ${point.y} ${toward(point, after)}`;
    })
    .join('');
}
