import { byId } from "../dom";
import type { Send, Size } from "./live";

/** Draws frames, and sets the pace by asking for each one. */
export class Picture {
  readonly canvas = byId("picture", HTMLCanvasElement);
  /** The size of the page in the picture, in the page's own pixels. */
  page: Size = { width: 0, height: 0 };
  private readonly pace = byId("pace", HTMLSelectElement);
  private readonly send: Send;
  private asked = false;
  private timer = 0;
  private toldWidth = 0;
  private drawnAt = Number.NEGATIVE_INFINITY;
  /** The answer to the last request, until it is due. The daemon does not send a frame twice. */
  private waiting?: { size: Size; image: ImageBitmap };
  private open = false;
  private drawn = false;

  constructor(send: Send) {
    this.send = send;
    this.pace.value = localStorage.getItem("pace") ?? "0";
    this.pace.addEventListener("change", () => {
      localStorage.setItem("pace", this.pace.value);
      this.advance();
    });
    document.addEventListener("visibilitychange", () => this.advance());
    let resizing = 0;
    new ResizeObserver(() => {
      clearTimeout(resizing);
      resizing = window.setTimeout(() => this.tellWidth(), 100);
    }).observe(this.canvas.parentElement ?? this.canvas);
  }

  /** The point of the page that is under a point of the workbench. */
  pointAt({ clientX, clientY }: { clientX: number; clientY: number }): { x: number; y: number } {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    return { x: ((clientX - left) * this.page.width) / width, y: ((clientY - top) * this.page.height) / height };
  }

  /** Frames as wide as the pane arrive sooner than whole ones, and are scaled only once. */
  private tellWidth(): void {
    const margins = 12;
    const width = Math.round(Math.max((this.canvas.parentElement?.clientWidth ?? 0) - margins, 320) * devicePixelRatio);
    if (width !== this.toldWidth) this.send({ frameWidth: width });
    this.toldWidth = width;
  }

  /** A new watch knows nothing of this one. */
  restart(): void {
    this.toldWidth = 0;
    this.askAgain();
  }

  private askAgain(): void {
    this.asked = false;
    this.advance();
  }

  /** A closed browser's last picture must not greet the next one. */
  setClosed(): void {
    this.drawn = false;
    this.drawnAt = Number.NEGATIVE_INFINITY;
    this.advance();
  }

  setOpen(open: boolean): void {
    this.open = open;
    this.canvas.hidden = !(open && this.drawn);
  }

  async receive(size: Size, jpeg: ArrayBuffer): Promise<void> {
    try {
      const image = await createImageBitmap(new Blob([jpeg], { type: "image/jpeg" }));
      this.waiting?.image.close();
      this.waiting = { size, image };
    } finally {
      this.askAgain();
    }
  }

  private advance(): void {
    clearTimeout(this.timer);
    if (this.pace.value === "paused") return;
    if (this.waiting) this.draw(this.waiting.size, this.waiting.image);
    if (this.asked || document.hidden) return;
    const delay = this.drawnAt + 1000 * Number(this.pace.value) - performance.now();
    if (delay > 0) {
      this.timer = window.setTimeout(() => this.advance(), delay);
      return;
    }
    this.asked = true;
    if (!this.toldWidth) this.tellWidth();
    this.send({ nextFrame: true });
  }

  private draw(size: Size, image: ImageBitmap): void {
    if (this.canvas.width !== image.width) this.canvas.width = image.width;
    if (this.canvas.height !== image.height) this.canvas.height = image.height;
    this.canvas.getContext("2d")?.drawImage(image, 0, 0);
    image.close();
    this.canvas.style.setProperty("--ratio", String(size.width / size.height));
    this.page = size;
    this.waiting = undefined;
    this.drawn = true;
    this.drawnAt = performance.now();
    this.setOpen(this.open);
  }
}
