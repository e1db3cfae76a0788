// Runs the handler off the page's thread. The first message is the compiled module, and each
// later one a request.

import { Kado, initSync } from "./kado.js";

/** @type {Kado | undefined} */
let kado;

Object.assign(self, { reportProgress: (/** @type {number} */ share) => postMessage(share) });

addEventListener("message", ({ data }) => {
  if (!kado) {
    initSync({ module: data });
    kado = new Kado(crypto.getRandomValues(new BigUint64Array(1))[0]);
    return;
  }
  const answer = kado.handle(data.route, new Uint8Array(data.body));
  postMessage({ status: answer.status, body: answer.body });
  answer.free();
});
