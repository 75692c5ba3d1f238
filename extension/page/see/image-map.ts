// An area of an image map has no box of its own: it is drawn as part of the image that uses its map.

/** The shown image that draws this element, if it is such an area. */
export function imageOf(element: Element): HTMLImageElement | undefined {
  const map = element instanceof HTMLAreaElement && element.closest('map');
  if (!map) return undefined;
  const images = (map.getRootNode() as ParentNode).querySelectorAll<HTMLImageElement>('img[usemap]');
  return [...images].find(
    (image) =>
      [`#${map.name}`, `#${map.id}`].includes(image.useMap) && image.checkVisibility({ visibilityProperty: true }),
  );
}

/** The box around an area, in the viewport. */
export function rectOfArea(area: HTMLAreaElement): DOMRect {
  const image = imageOf(area)?.getBoundingClientRect();
  if (!image) return new DOMRect();
  const numbers = area.coords.match(/-?[\d.]+/g)?.map(Number) ?? [];
  if (area.shape.toLowerCase() === 'default' || numbers.length < 3) return image;
  if (/^circ/i.test(area.shape)) {
    const [x = 0, y = 0, radius = 0] = numbers;
    return new DOMRect(image.x + x - radius, image.y + y - radius, 2 * radius, 2 * radius);
  }
  const xs = numbers.filter((_, index) => index % 2 === 0);
  const ys = numbers.filter((_, index) => index % 2 === 1);
  const left = Math.min(...xs);
  const top = Math.min(...ys);
  return new DOMRect(image.x + left, image.y + top, Math.max(...xs) - left, Math.max(...ys) - top);
}
