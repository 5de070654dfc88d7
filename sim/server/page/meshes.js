// The host's meshes, each fetched once and kept on the graphics card.

const CORNER_BYTES = 24;
const RETRY = 1000; // ms
const MOST_MESHES = 200;

/** @typedef {{corners: WebGLVertexArrayObject, buffer: WebGLBuffer, count: number, radius: number}} Mesh */

export class Meshes {
  /** @param {WebGL2RenderingContext} gl @param {() => void} arrived */
  constructor(gl, arrived) {
    this.gl = gl;
    this.arrived = arrived;
    /** @type {Map<string, Mesh | null>} Null while it is on its way. The one that was drawn last comes last. */
    this.known = new Map();
  }

  /** @param {string} id */
  get(id) {
    if (!this.known.has(id)) this.fetch(id);
    const mesh = this.known.get(id) ?? null;
    this.known.delete(id);
    this.known.set(id, mesh);
    return mesh;
  }

  /** @param {string} id */
  async fetch(id) {
    try {
      const response = await fetch(`meshes/${id}`);
      if (!response.ok) throw new Error(response.statusText);
      this.known.set(id, this.upload(await response.arrayBuffer()));
      this.forgetOldest();
    } catch {
      await new Promise((resolve) => setTimeout(resolve, RETRY));
      this.known.delete(id);
    }
    this.arrived();
  }

  forgetOldest() {
    if (this.known.size <= MOST_MESHES) return;
    const [[id, mesh]] = this.known;
    this.known.delete(id);
    this.gl.deleteVertexArray(mesh?.corners ?? null);
    this.gl.deleteBuffer(mesh?.buffer ?? null);
  }

  /** @param {ArrayBuffer} bytes @returns {Mesh} */
  upload(bytes) {
    const gl = this.gl;
    const [corners, buffer] = [gl.createVertexArray(), gl.createBuffer()];
    gl.bindVertexArray(corners);
    gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
    gl.bufferData(gl.ARRAY_BUFFER, bytes, gl.STATIC_DRAW);
    gl.vertexAttribPointer(0, 3, gl.FLOAT, false, CORNER_BYTES, 0);
    gl.vertexAttribPointer(1, 3, gl.BYTE, true, CORNER_BYTES, 12);
    gl.vertexAttribPointer(2, 3, gl.UNSIGNED_BYTE, true, CORNER_BYTES, 16);
    gl.vertexAttribPointer(3, 2, gl.UNSIGNED_SHORT, true, CORNER_BYTES, 20);
    for (const attribute of [0, 1, 2, 3]) gl.enableVertexAttribArray(attribute);
    const numbers = new Float32Array(bytes);
    let radius = 0;
    for (let n = 0; n < numbers.length; n += CORNER_BYTES / 4) {
      radius = Math.max(radius, Math.hypot(numbers[n], numbers[n + 1], numbers[n + 2]));
    }
    return { corners, buffer, count: bytes.byteLength / CORNER_BYTES, radius };
  }
}
