// PDF.js makes a DOMMatrix as it loads and for bitmap fonts, and Node has none. It is used only to draw.
class UnusedMatrix {
  scaleSelf(): this {
    return this;
  }

  translateSelf(): this {
    return this;
  }
}

Object.assign(globalThis, { DOMMatrix: UnusedMatrix });
