import "./styles/index.css";
import { render } from "preact";
import { App } from "./app/App.tsx";
import { keepCompiled } from "./app/compiling.ts";
import { followDebugWishes } from "./app/debugging.ts";
import { keepDocuments, openingFromAddress } from "./app/documents.ts";
import { keepLaunchesTied } from "./app/launches.ts";
import { keepForOffline } from "./app/offline.ts";
import type { State } from "./app/state.ts";
import { CompilerContext } from "./compiler/context.ts";
import { watchForRelease } from "./deploys.ts";
import { CompilerWithFrontEnds } from "./frontend/compiler.ts";
import { release } from "./release.ts";
import { loadPreferences, savePreferences } from "./session/preferences.ts";
import { moveSizesIntoDrafts } from "./session/released-sizes.ts";
import { Store } from "./store.ts";

moveSizesIntoDrafts(innerWidth);
const opening = await openingFromAddress();
const { source, target, simd, options } = opening.session;
const compiledAhead = source === release.examples[0].source && !simd && !options;

const store = new Store<State>({
  ...opening,
  opened: 0,
  unsaved: false,
  deleted: [],
  output: compiledAhead ? release.firstOutputs.find((first) => first.target === target)?.output : undefined,
  stale: false,
  diagnostics: [],
  compiling: false,
  progress: 0,
  attempt: 0,
  hovered: 0,
  preferences: loadPreferences(),
});

store.subscribe(({ preferences }) => {
  if (preferences !== store.state.preferences) savePreferences(store.state.preferences);
});
keepDocuments(store);
keepLaunchesTied(store);
followDebugWishes(store);
const compiler = new CompilerWithFrontEnds(
  (progress) => store.update({ progress }),
  (clangProgress) => store.update({ clangProgress }),
);
keepForOffline(compiler);
watchForRelease(() =>
  store.update({ notice: "genplay has been updated. Reload the page for the new release." }),
);
keepCompiled(store, compiler);
document.querySelector(".unstarted")?.remove();
render(
  <CompilerContext.Provider value={compiler}>
    <App store={store} />
  </CompilerContext.Provider>,
  document.body,
);
