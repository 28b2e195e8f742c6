import { useLayoutEffect } from "preact/hooks";
import { useStore } from "../store.ts";
import { openFile } from "./documents.ts";
import { IconButton } from "./Icon.tsx";
import { StatusBar } from "./StatusBar.tsx";
import type { AppStore } from "./state.ts";
import { Toolbar } from "./Toolbar.tsx";
import { Workspace } from "./Workspace.tsx";

export function App({ store }: { store: AppStore }) {
  const { preferences, progress, failure, notice } = useStore(store);
  const { theme, palette } = preferences;
  useLayoutEffect(() => {
    Object.assign(document.documentElement.dataset, { theme, palette });
  }, [theme, palette]);
  useLayoutEffect(() => acceptDroppedFiles(store), [store]);

  return (
    <>
      <Toolbar store={store} />
      <main>
        {progress < 1 && !failure && <progress aria-label="Loading the compiler" value={progress} />}
        {notice && (
          <div class="notice" role="alert">
            <span>{notice}</span>
            <IconButton icon="close" label="Dismiss" onClick={() => store.update({ notice: undefined })} />
          </div>
        )}
        <Workspace store={store} />
      </main>
      <StatusBar store={store} />
    </>
  );
}

function acceptDroppedFiles(store: AppStore): () => void {
  const listening = new AbortController();
  const onDrag = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file && event.type === "drop") void openFile(store, file);
  };
  addEventListener("dragover", onDrag, listening);
  addEventListener("drop", onDrag, listening);
  return () => listening.abort();
}
