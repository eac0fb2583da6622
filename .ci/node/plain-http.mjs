// Nulab's server always speaks https. Preloaded, this points it at a plain stand-in on loopback.
const send = globalThis.fetch;
globalThis.fetch = (url, options) => {
  const target = new URL(url);
  if (target.hostname !== "127.0.0.1") throw new Error("only loopback may be called");
  target.protocol = "http:";
  return send(target, options);
};
