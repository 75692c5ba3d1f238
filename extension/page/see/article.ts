// Picks what `browser_read` gives by default. An article is cut down to its text. Of an app or a manual, where anything
// may matter, only the navigation goes. The more a page looks like the first, the more is left out.
import { isByline, isComment, isNavigation, isPost, isSurrounding, isTrimming } from './furniture.ts';
import { BLOCKS, HEADINGS, Weights } from './prose.ts';

interface PageFacts {
  title: string;
  /** What the page tells search engines that it is. */
  declared: 'article' | 'other' | undefined;
}

const CONTAINERS = 'body, div, main, article, header, footer, td, blockquote';
/** Code, a table of several rows, or a list to choose from. */
const WORK = 'pre, tr:nth-of-type(3), samp.select, samp.checkbox';
/** Least characters of prose: for a page that says it is an article, and for one that only reads like one. */
const MIN_PROSE = { declared: 150, undeclared: 1200 };
/** A child with this share of a container's score is the article, and the rest its trimmings. */
const MOST = 0.85;
/** A larger page is no article, and weighing it would hold up its thread. */
const MAX_ELEMENTS = 30_000;
const ARTICLE_TYPES = /(?<!Tech)Article|BlogPosting/;
const OTHER_TYPES = /DiscussionForumPosting|QAPage|JobPosting|SearchResultsPage/;

/** From Open Graph and schema.org. */
export function factsOfPage(): PageFacts {
  const graphType = document.querySelector<HTMLMetaElement>('meta[property="og:type"]')?.content.toLowerCase() ?? '';
  const scripts = [...document.querySelectorAll('script[type="application/ld+json"]')];
  const types = scripts.flatMap(({ textContent }) => textContent.match(/"@type"\s*:\s*\[?\s*"\w+"/g) ?? []).join();
  const itemTypes = [...document.querySelectorAll('[itemtype]')].map((each) => each.getAttribute('itemtype')).join();
  const isDated = document.querySelector('meta[property="article:published_time"], [itemprop~=datePublished]');
  const { title } = document;
  if (graphType.startsWith('product') || OTHER_TYPES.test(types + itemTypes)) return { title, declared: 'other' };
  if (graphType === 'article' || ARTICLE_TYPES.test(types)) return { title, declared: 'article' };
  // A product's reviews have dates too.
  return { title, declared: isDated && !/Product/.test(types + itemTypes) ? 'article' : undefined };
}

/** Takes the copy of a page apart, and returns the part to read. */
export function mainContentOf(body: HTMLElement, { title, declared }: PageFacts): Element {
  if (body.getElementsByTagName('*')[MAX_ELEMENTS]) return mainLandmarkOf(body) ?? body;
  const weights = new Weights(body);
  const core = coreOf(body, weights);
  const { prose } = weights.of(core);
  if (declared === 'other' || ancestry(core).some((each) => isComment(each) && !each.querySelector('h1'))) {
    return withoutNavigation(body, weights);
  }
  const isArticle = declared === 'article' || isSignedPost(core);
  const heading = titleIn(body, title);
  if (isIndex(core, heading, weights)) return withoutNavigation(body, weights);
  if (isArticle && prose >= MIN_PROSE.declared) return articleAround(core, heading, weights);
  const main = withoutNavigation(body, weights);
  if (prose < MIN_PROSE.undeclared || !main.contains(core) || hasWorkBeside(core, main)) return main;
  removeSurroundings(main, core, weights);
  return main;
}

/** The element and those around it, short of the body. */
function ancestry(element: Element): Element[] {
  const parent = element.parentElement;
  return parent && element.localName !== 'body' ? [element, ...ancestry(parent)] : [];
}

function mainLandmarkOf(body: HTMLElement): Element | undefined {
  const main = body.querySelector('main');
  return main?.textContent.trim() ? main : undefined;
}

function withoutNavigation(body: HTMLElement, weights: Weights): Element {
  const main = mainLandmarkOf(body);
  if (main) return main;
  const { text, prose } = weights.of(body);
  for (const element of body.querySelectorAll('nav, footer, div, ul')) {
    const isMenu = isNavigation(element) && weights.isMostlyLinks(element);
    // On a page of nothing but links, they are the content.
    const isSpare = weights.of(element).text < text / 2 || (isMenu && prose >= MIN_PROSE.declared);
    if ((isMenu || element.matches('nav, footer')) && isSpare) element.remove();
  }
  return body;
}

/** The smallest element that has the page's running text. */
function coreOf(body: HTMLElement, weights: Weights): Element {
  let core: Element = body;
  let best = 0;
  for (const [element, { score }] of weights.entries()) {
    if (score <= best || !element.matches(CONTAINERS)) continue;
    const likely = score * Math.min(1, ...ancestry(element).map(likelihoodOf));
    if (likely <= best) continue;
    core = element;
    best = likely;
  }
  const least = MOST * weights.of(core).score;
  for (;;) {
    const inner = [...core.children].find(
      (child) => child.matches(`${CONTAINERS}, table, tr`) && weights.of(child).score >= least && !isSurrounding(child),
    );
    if (!inner || least <= 0) return outsideRows(withItsOtherParts(core, weights));
    core = inner;
  }
}

/** The text may be in one cell of a table. If it is spread over rows, they are read as the table that they are. */
function outsideRows(core: Element): Element {
  const nearest = core.closest('td, table');
  return nearest?.localName === 'table' ? (nearest.parentElement ?? core) : core;
}

/** That the article is in this element. Wrappers of a whole page are often named after the sidebar that they also hold. */
function likelihoodOf(element: Element): number {
  if (!isSurrounding(element)) return 1;
  if (element.querySelector('h1')) return 0.9;
  return isComment(element) ? 0.05 : 0.25;
}

/** One long section of a manual, or one long post of a thread, has others like it beside it. */
function withItsOtherParts(core: Element, weights: Weights): Element {
  const kindOf = ({ className }: Element): string => className.replace(/\S*\d\S*/g, '').trim();
  const isSection = ({ className }: Element): boolean => /^section\b|\b(?:section|sect\d)$/.test(className);
  let whole = core;
  for (const part of ancestry(core).slice(0, 3)) {
    const others = [...(part.parentElement?.children ?? [])].filter(
      (other) =>
        other !== part &&
        weights.of(other).prose > 0 &&
        !isSurrounding(other) &&
        (kindOf(other) === kindOf(part) || (isSection(other) && isSection(part))),
    );
    if (others.length > 0 && part.parentElement && kindOf(part) !== 'div') whole = part.parentElement;
  }
  return whole;
}

/** A table of contents with a few words before it: under the title, lists of links far outweigh the text. */
function isIndex(core: Element, title: Element | undefined, weights: Weights): boolean {
  const section = title && [core, ...ancestry(core)].find((each) => each.contains(title));
  if (!section) return false;
  const lists = [...section.querySelectorAll('ul')].filter(
    (list) =>
      !list.parentElement?.closest('li') &&
      weights.isMostlyLinks(list) &&
      !ancestry(list).some((each) => !each.contains(core) && isSurrounding(each)),
  );
  return lists.reduce((sum, list) => sum + weights.of(list).text, 0) > 2 * weights.of(core).prose;
}

/** The page does not say that it is an article, but it marks its text as a post and names the author. */
function isSignedPost(core: Element): boolean {
  const post = ancestry(core).slice(0, 4).findLast(isPost);
  return post !== undefined && [...post.querySelectorAll('[class]')].some(isByline) && !hasWorkBeside(core, post);
}

/** Tables, code or fields beside the text are what an app is for. */
function hasWorkBeside(core: Element, scope: Element, isFurniture = isComment): boolean {
  const beside = [...scope.querySelectorAll(WORK)].filter((each) => !core.contains(each) && !each.contains(core));
  return beside.some((each) => !ancestry(each).some((outer) => isFurniture(outer) && !outer.contains(core)));
}

function removeSurroundings(parent: Element, core: Element, weights: Weights): void {
  for (const child of [...parent.children]) {
    if (child === core) continue;
    const isSpare =
      isSurrounding(child) || weights.of(child).isTeaser || (child.matches('div, ul') && weights.isMostlyLinks(child));
    if (isSpare && !child.contains(core) && !child.querySelector('h1')) child.remove();
    else removeSurroundings(child, core, weights);
  }
}

/** The heading that the tab's title repeats. A site's name is often an `h1` too, and is shorter. */
function titleIn(body: Element, pageTitle: string): Element | undefined {
  const lettersOf = (text: string): string => text.toLowerCase().replace(/[^\p{L}\d]/gu, '');
  const headings = [...body.querySelectorAll('h1')].filter(({ textContent }) => lettersOf(textContent));
  const repeated = headings.filter(({ textContent }) =>
    lettersOf(pageTitle).includes(lettersOf(textContent).slice(0, 30)),
  );
  const [longest] = repeated.sort((one, other) => other.textContent.length - one.textContent.length);
  const isTitle = ({ textContent }: Element): boolean =>
    lettersOf(textContent).length > 15 && lettersOf(pageTitle).startsWith(lettersOf(textContent));
  return (
    longest ?? [...body.querySelectorAll('h2, h3')].find(isTitle) ?? (headings.length === 1 ? headings[0] : undefined)
  );
}

function articleAround(core: Element, title: Element | undefined, weights: Weights): Element {
  let article = core;
  // The page's own `article` around the title says where the text ends.
  const marked = title?.closest('article');
  if (marked && core.contains(marked) && weights.of(marked).prose >= MIN_PROSE.declared) article = marked;
  // Code and tables score little, and must not be lost for that.
  const bounds = article.closest('article, main');
  while (bounds && article !== bounds && article.parentElement && hasWorkBeside(article, bounds, isSurrounding))
    article = article.parentElement;
  if (title && article.contains(title) && (article.querySelector('h1') ?? title) === title)
    removeBefore(title, article, weights);
  removeTrimmings(article, {
    weights,
    title,
    isReference: article.querySelector('pre, dt:nth-of-type(3)') !== null,
    keepsLinks: [...article.querySelectorAll('h2, h3')].filter((each) => !weights.isMostlyLinks(each)).length >= 3,
    prose: weights.of(article).prose,
  });
  removeLastHeadings(article, title);
  if (title && !article.contains(title)) article.prepend(title);
  return article;
}

/** What stands above the title is not the article, provided that the article follows. */
function removeBefore(title: Element, article: Element, weights: Weights): void {
  const earlier = ancestry(title)
    .filter((each) => each !== article && article.contains(each))
    .flatMap((each) => {
      const siblings = [...(each.parentElement?.children ?? [])];
      return siblings.slice(0, siblings.indexOf(each));
    });
  const { prose } = weights.of(article);
  const following = earlier.reduce((rest, each) => rest - weights.of(each).prose, prose);
  if (following > prose / 4) for (const each of earlier) each.remove();
}

/** Such as "Related stories", whose stories have been removed. */
function removeLastHeadings(article: Element, title: Element | undefined): void {
  for (const heading of [...article.querySelectorAll(HEADINGS)].reverse()) {
    if (heading === title || !article.textContent.trimEnd().endsWith(heading.textContent.trim())) return;
    heading.remove();
  }
}

interface Trimming {
  weights: Weights;
  title: Element | undefined;
  /** A text with code or definitions keeps its captions, pictures and links. */
  isReference: boolean;
  /** One with several sections keeps its links, which may be what a section is about. */
  keepsLinks: boolean;
  prose: number;
}

function removeTrimmings(parent: Element, trimming: Trimming): void {
  for (const child of [...parent.children]) {
    if (child === trimming.title) continue;
    if (isSpare(child, trimming)) child.remove();
    else if (!child.matches('pre, blockquote, td') || trimming.weights.of(child).prose > trimming.prose / 2) {
      removeTrimmings(child, trimming);
    }
  }
}

function isSpare(element: Element, { weights, isReference, keepsLinks, prose }: Trimming): boolean {
  const weight = weights.of(element);
  if (weight.prose > 0.4 * prose || isInSentence(element, weights)) return false;
  if (element.querySelector('pre, table, blockquote') && !isComment(element)) return false;
  if (isSurrounding(element)) return true;
  if (isReference) return isByline(element);
  if (isTrimming(element) || element.localName === 'samp') return true;
  if (keepsLinks) return false;
  return weight.isTeaser || (element.matches('div, ul, p, h2, h3, h4') && weights.isMostlyLinks(element));
}

function isInSentence(element: Element, weights: Weights): boolean {
  const block = element.closest(BLOCKS);
  if (!block || block === element || !block.matches('p, li') || element.localName === 'samp') return false;
  return weights.of(block).text > 2 * weights.of(element).text + 20;
}
