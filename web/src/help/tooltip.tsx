import type { Extension } from "@codemirror/state";
import { activateHover, closeHoverTooltips, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { Fragment, render } from "preact";
import { explain, type Footprint, type Help } from "./explain.ts";

/** Help for Gen assembly: under the pointer, after a tap, or at the cursor when "?" is pressed. */
export function assemblyHelp(grfBytes: () => number): Extension {
  const tooltip = hoverTooltip(
    (view, position, side) => {
      const line = view.state.doc.lineAt(position);
      const help = explain(line.text, position - line.from - (side < 0 ? 1 : 0), grfBytes());
      if (!help) return null;
      const create = () => {
        const dom = document.createElement("div");
        render(<HelpCard {...help} />, dom);
        return { dom };
      };
      return { pos: line.from + help.from, end: line.from + help.to, create };
    },
    { hideOnChange: true, hoverTime: 450 },
  );
  const showAt = (view: EditorView, position: number) => {
    activateHover(view, position, 1, { until: (transaction) => transaction.selection !== undefined });
    return true;
  };
  const showAtCursor = (view: EditorView) => {
    const { head } = view.state.selection.main;
    const line = view.state.doc.lineAt(head);
    const help = explain(line.text, head - line.from, grfBytes());
    // A screen reader does not notice a tooltip.
    const spoken = [help?.text, ...(help?.facts ?? []).map((fact) => `${fact.join(": ")}.`)].join(" ");
    view.dispatch({ effects: EditorView.announce.of(spoken) });
    return showAt(view, head);
  };
  return [
    tooltip,
    keymap.of([
      { key: "?", run: showAtCursor },
      { key: "Escape", run: (view) => Boolean(view.dispatch({ effects: closeHoverTooltips })) },
    ]),
    EditorView.domEventObservers({
      // Lighting a line redraws it, and CodeMirror gives no help for an element that is gone. The browser
      // reports the new element under a resting pointer, but not as the move that CodeMirror listens for.
      mouseover: (event) => event.target?.dispatchEvent(new MouseEvent("mousemove", event)),
      click: (event, view) => {
        if (event.pointerType === "touch") showAt(view, view.posAtCoords(event, false));
      },
    }),
  ];
}

function HelpCard({ title, text, facts, footprint }: Help & { title: string }) {
  return (
    <div class="help" role="tooltip">
      <code>{title.replace(/\s+/g, " ")}</code>
      <p>{text}</p>
      {facts && (
        <dl>
          {facts.map(([name, value]) => (
            <Fragment key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ))}
        </dl>
      )}
      {footprint && <FootprintPicture {...footprint} />}
    </div>
  );
}

/** One row for each register, and in each element that is touched the channel that touches it. */
function FootprintPicture({ register, elementsPerRegister, firstChannel, places }: Footprint) {
  const rows = Math.floor(Math.max(...places) / elementsPerRegister) + 1;
  const cell = (place: number) => {
    const index = places.indexOf(place);
    if (index < 0) return <td />;
    const shared = places.lastIndexOf(place) !== index;
    return <td class="touched">{shared ? "∗" : firstChannel + index}</td>;
  };
  return (
    <table class="footprint">
      <caption>Each cell is an element, marked with its channel, or ∗ for several.</caption>
      <tbody>
        {Array.from({ length: rows }, (_, row) => (
          <tr>
            <th scope="row">r{register + row}</th>
            {Array.from({ length: elementsPerRegister }, (_, i) => cell(row * elementsPerRegister + i))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
