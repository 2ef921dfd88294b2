import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { bearerAuth } from "hono/bearer-auth";
import { secureHeaders } from "hono/secure-headers";

/** The studio can spend money, so no other site may reach it: neither by a request, nor by a name pointed at loopback. */
export const ownOriginOnly: MiddlewareHandler<{ Bindings: HttpBindings }> = async (c, next) => {
  const port = c.env.incoming.socket.localPort;
  const own = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${port}`).host);
  const { host = "", origin = `http://${host}` } = c.req.header();
  if (!own.includes(host) || origin !== `http://${host}`) return c.text("The studio answers only its own page.", 403);
  c.header("cache-control", "no-store");
  await next();
};

/** In a header, since a cookie would also go to every other server on this machine. */
export const tokenRequired = (token: string): MiddlewareHandler => bearerAuth({ token });

export const lockedHeaders: MiddlewareHandler = secureHeaders({
  strictTransportSecurity: false,
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    // The report's charts place their marks with style attributes.
    styleSrcAttr: ["'unsafe-inline'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
  },
});
