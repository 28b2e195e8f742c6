// A demo's way to the compiler.
//
// A page may not start a worker from another origin, nor fetch wasm from one unless its host sends CORS
// headers. So the compiler lives in a hidden frame on the playground's own origin (frame.ts), and any
// static host will do. The frame is made for the first job.

import type { Result } from "../compiler/client.ts";
import type { Request } from "../compiler/protocol.ts";
import type { Recorder } from "../debugger/debugger.ts";
import { messageOf } from "../format.ts";
import { embed, site } from "./site.ts";

/** A message to the frame, with a port for the answer. A greeting has no request. */
export interface Question {
  demo?: number;
  request?: Request;
  /** A paused demo's job for the runner takes the place of a request. */
  job?: { method: "record" | "debug"; request: object };
}

export interface Answer {
  result?: Result;
  response?: object;
  failure?: string;
}

/** How long a frame that has loaded may take to answer a greeting. An error page never does. */
const greetingMs = 5000;

let current: { frame: HTMLIFrameElement; ready: Promise<void> } | undefined;

function ask(frame: HTMLIFrameElement, question: Question): Promise<Answer> {
  const { port1, port2 } = new MessageChannel();
  frame.contentWindow?.postMessage(question, site.origin, [port2]);
  return new Promise((resolve) => {
    port1.onmessage = (event: MessageEvent<Answer>) => {
      port1.close();
      resolve(event.data);
    };
  });
}

function openFrame() {
  const frame = document.createElement("iframe");
  frame.title = "genplay's compiler";
  frame.style.display = "none";
  frame.src = new URL(embed.compilerFrame, site).href;
  const ready = new Promise<void>((resolve, reject) => {
    frame.onload = async () => {
      const giveUp = setTimeout(() => {
        frame.remove();
        reject(
          new Error(
            `The compiler could not be loaded from ${site.host}. Check the connection, or reload the page.`,
          ),
        );
      }, greetingMs);
      await ask(frame, {});
      clearTimeout(giveUp);
      resolve();
    };
  });
  document.body.append(frame);
  return { frame, ready };
}

async function askFrame(question: Question): Promise<Answer> {
  if (!current?.frame.isConnected) current = openFrame();
  const { frame, ready } = current;
  await ready;
  const answer = await ask(frame, question);
  if (answer.failure) throw new Error(answer.failure);
  return answer;
}

/** Gives undefined if the same demo asks again first. Rejects if the compiler itself fails. */
export async function compile(demo: number, request: Request): Promise<Result | undefined> {
  return (await askFrame({ demo, request })).result;
}

/** A runner of the demo's own, in the frame. */
export function remoteRunner(demo: number): Recorder {
  return {
    call: (method, request) =>
      askFrame({ demo, job: { method, request } }).then(
        ({ response }) => response,
        (error) => ({ refusal: { field: "", message: messageOf(error) } }),
      ),
  };
}
