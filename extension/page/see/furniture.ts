// What surrounds an article, told by what the page's author called it. In the copy that is read, an element's class
// holds its original tag, role, id and classes.

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

const COMMENTS = words('comment comments commentlist disqus respond');
const NAVIGATION = words('nav navigation navbar menu');
const SURROUNDINGS = words(`nav navigation navbar menu breadcrumb breadcrumbs footer contentinfo aside complementary
  sidebar related recommended recommendations popular trending teaser teasers excerpt promo newsletter subscribe
  subscription signup share sharing sharedaddy social ad ads advert advertisement sponsored cookie cookies consent
  pagination pager modal popup`);
/** These stand within the article, and are not its text. */
const TRIMMINGS =
  words(`byline author bio meta date dateline timestamp time tags caption figcaption credit credits gallery
  slideshow button form copyright more print`);
/** An aside of this kind is part of the text. */
const NOTES = words('note admonition warning caution tip callout footnote footnotes');
const BYLINES = words('byline author published posted');
const POSTS = words('article post entry story');
/** Classes such as `tag-social` and `has-sidebar` describe the page, not the element. */
const ABOUT_THE_PAGE = /(?:^| )(?:tag|category|has|with|no|is|format|type)-\S+/g;

function labelsIn(className: string): string[] {
  return className
    .replace(ABOUT_THE_PAGE, '')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/);
}

function isCalled(element: Element, vocabulary: Set<string>): boolean {
  return labelsIn(element.className).some((word) => vocabulary.has(word)) && !isChapter(element);
}

/** A manual's section about cookies or comments is called so too, but stands among others that are not. */
function isChapter(element: Element): boolean {
  const heading = element.firstElementChild?.localName ?? '';
  if (!/^h[2-6]$/.test(heading)) return false;
  const tagOf = ({ className }: Element): string | undefined => className.split(' ')[0];
  const chapters = [...(element.parentElement?.children ?? [])].filter(
    (other) =>
      other.firstElementChild?.localName === heading &&
      tagOf(other) === tagOf(element) &&
      !labelsIn(other.className).some((word) => SURROUNDINGS.has(word) || COMMENTS.has(word) || TRIMMINGS.has(word)),
  );
  return chapters.length >= 2;
}

export const isComment = (element: Element): boolean => isCalled(element, COMMENTS);
export const isByline = (element: Element): boolean => isCalled(element, BYLINES);
export const isNavigation = (element: Element): boolean => isCalled(element, NAVIGATION);
export const isPost = (element: Element): boolean => isCalled(element, POSTS);
export const isTrimming = (element: Element): boolean => isCalled(element, TRIMMINGS);

export function isSurrounding(element: Element): boolean {
  return isComment(element) || (isCalled(element, SURROUNDINGS) && !isCalled(element, NOTES));
}

/** Whether an inline element is worth keeping in the copy for what it is called. */
export function tellsOfFurniture(className: string): boolean {
  return labelsIn(className).some((word) => SURROUNDINGS.has(word) || TRIMMINGS.has(word) || BYLINES.has(word));
}
