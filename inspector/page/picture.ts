import type { Drawing } from '../../runtime/journal/format.ts';
import { eventName } from '../../runtime/journal/sentences.ts';

export const LINE = 14;

type Edge = Drawing['edges'][number];

export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export interface Node {
  id: string;
  /** A state's kind, or `any`: the stand-in for a state that has children, where its own transitions start. */
  kind: string;
  initial?: boolean;
  /** The transitions that end where they began. */
  inPlace: Edge[];
}

/** All the transitions between two nodes. */
export interface Arrow {
  from: string;
  to: string;
  edges: Edge[];
}

export interface Picture extends Box {
  lines: number;
  nodes: Array<Node & Box>;
  /** An arrow with no place for a label shows one only while it is lit. */
  arrows: Array<Arrow & { points: Point[]; label?: Box }>;
}

export const parentOf = (id: string): string => id.slice(0, Math.max(0, id.lastIndexOf('.')));

export const nameOf = ({ id, kind }: Node): string =>
  kind === 'any' ? 'any state' : id.slice(id.lastIndexOf('.') + 1);

/** Labels are set in a monospaced face, so they can be measured with no browser. */
export const textWidth = (text: string): number => text.length * 6.7;

export const edgeName = ({ event, guard }: Edge): string =>
  `${eventName(event) || 'always'}${guard ? ` [${guard}]` : ''}`;

const shortName = ({ event, guard }: Edge): string => eventName(event) || (guard ? `[${guard}]` : 'otherwise');

export const inPlaceNames = ({ inPlace }: Node): string[] => [...new Set(inPlace.map(shortName))];

/** With too little room, the first events and a count of the rest. */
export function labelLines({ edges }: Arrow, room: number): string[] {
  const names = [...new Set(edges.map(room === 1 ? shortName : edgeName))];
  return names.length <= room ? names : [...names.slice(0, room - 1), `${names[room - 1]} +${names.length - room}`];
}

export function sizeOf(node: Node): { width: number; height: number } {
  const names = inPlaceNames(node);
  const width = Math.max(nameOf(node).length * 8.5 + 36, ...names.map((name) => textWidth(name) + 34));
  return { width, height: 32 + (names.length > 0 ? names.length * LINE + 4 : 0) };
}

export function arrowsOf({ states, edges }: Drawing): { nodes: Node[]; arrows: Arrow[] } {
  const nodes = new Map(states.map((state): [string, Node] => [state.id, { ...state, inPlace: [] }]));
  nodes.delete('');
  const arrows = new Map<string, Arrow>();
  for (const edge of edges) {
    const to = edge.to === edge.from ? null : edge.to;
    const isParent = states.some(({ id }) => id !== '' && parentOf(id) === edge.from);
    const inward = isParent && (to === null || edge.from === '' || to.startsWith(`${edge.from}.`));
    const from = inward ? `${edge.from}${edge.from && '.'}*` : edge.from;
    if (!nodes.has(from)) nodes.set(from, { id: from, kind: 'any', inPlace: [] });
    if (to === null) nodes.get(from)?.inPlace.push(edge);
    else arrows.set(`${from} ${to}`, { from, to, edges: [...(arrows.get(`${from} ${to}`)?.edges ?? []), edge] });
  }
  return { nodes: [...nodes.values()], arrows: [...arrows.values()] };
}

/** For the charts of another version, which had no layout made when this one was built. */
export function ringPicture(drawing: Drawing): Picture {
  const { nodes, arrows } = arrowsOf(drawing);
  const placed = nodes.map((node, index) => {
    const angle = (2 * Math.PI * index) / nodes.length;
    const { width, height } = sizeOf({ ...node, inPlace: [] });
    const x = 450 + 350 * Math.sin(angle) - width / 2;
    const y = 270 - 240 * Math.cos(angle) - height / 2;
    return { ...node, inPlace: [], x, y, width, height };
  });
  const lines = arrows.flatMap((arrow) => {
    const [from, to] = [arrow.from, arrow.to].map((id) => placed.find((node) => node.id === id));
    return from && to ? [{ ...arrow, points: [rim(from, to), rim(to, from)] }] : [];
  });
  return { x: 0, y: 0, width: 900, height: 540, lines: 1, nodes: placed, arrows: lines };
}

/** Where the line from the middle of one box to the middle of another leaves the first. */
function rim(box: Box, other: Box): Point {
  const x = box.x + box.width / 2;
  const y = box.y + box.height / 2;
  const dx = other.x + other.width / 2 - x;
  const dy = other.y + other.height / 2 - y;
  const share = Math.min(box.width / 2 / Math.abs(dx), box.height / 2 / Math.abs(dy));
  return { x: x + dx * share, y: y + dy * share };
}
