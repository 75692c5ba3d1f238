/** Dispatched on an element by the page script. The page's own world cancels it if that element listens for clicks. */
export const HANDLER_PROBE = 'reins-handler-probe';

export const PRESS_EVENTS = ['click', 'dblclick', 'mousedown', 'mouseup', 'pointerdown', 'pointerup'];
