import { useMemo, useState } from "preact/hooks";
import { count, kernelTitle } from "../format.ts";
import type { MetadataData, MetadataNode, MetadataTable } from "../generated/protocol.ts";
import type { Panel, PanelProps } from "./panel.ts";

export const metadata: Panel<MetadataData> = {
  title: "Metadata",
  description: "What a driver needs to launch the kernel",
  Body,
  Summary: ({ data, output }) => (
    <span>{count(output.kernels.length, data.stage ? "shader" : "kernel")}</span>
  ),
};

function Body({ data, output, onChange }: PanelProps<MetadataData>) {
  // The same elements are returned until the data changes, so that hovering elsewhere costs nothing.
  return useMemo(
    () => (
      <div class="sheet">
        {output.kernels.map((name) =>
          name === output.kernel ? (
            <Kernel key={name} name={name} title={kernelTitle(output, name)} {...data} />
          ) : (
            <button key={name} type="button" class="heading" onClick={() => onChange({ kernel: name })}>
              <span class="kind">{data.stage ? "shader" : "kernel"}</span>{" "}
              <code>{kernelTitle(output, name)}</code> <span class="aside">show</span>
            </button>
          ),
        )}
        {output.fromVISA ? (
          <p class="empty">A source in vISA has no module, and so no module metadata.</p>
        ) : (
          <ModuleTree nodes={data.tree} />
        )}
      </div>
    ),
    [data, output, onChange],
  );
}

function Kernel({ name, title, stage, facts, tables }: MetadataData & { name: string; title: string }) {
  return (
    <>
      <h3 class="heading">
        <span class="kind">{stage ? `${stage} shader` : "kernel"}</span> <code>{title}</code>
        {title !== name && <span class="aside">{name}</span>}
      </h3>
      <dl class="facts">
        {facts.map(({ name, value, help, default: isDefault }) => (
          <div key={name} title={help} class={isDefault ? "default" : undefined}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {tables.map((table) => (
        <Table key={table.title} {...table} />
      ))}
    </>
  );
}

function Table({ title, help, columns, rows }: MetadataTable) {
  return (
    <table class="grid">
      <caption title={help}>{title}</caption>
      <thead>
        <tr>
          {columns.map((column) => (
            <th scope="col">{column}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {row.map((cell) => (
              <td>{cell}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function ModuleTree({ nodes }: { nodes: MetadataNode[] }) {
  const [query, setQuery] = useState("");
  const [withDefaults, setWithDefaults] = useState(false);
  const [explained, setExplained] = useState(false);
  const needle = query.trim().toLowerCase();
  const shown = needle ? matching(nodes, needle) : withDefaults ? nodes : withoutDefaults(nodes);
  return (
    <>
      <div class="heading">
        <h3 class="kind">module</h3>
        <input
          type="search"
          aria-label="Search the metadata"
          placeholder="Search fields"
          value={query}
          onInput={(event) => setQuery(event.currentTarget.value)}
        />
        <label>
          <input type="checkbox" checked={withDefaults} onChange={() => setWithDefaults(!withDefaults)} />
          Defaults
        </label>
        <label>
          <input type="checkbox" checked={explained} onChange={() => setExplained(!explained)} />
          Explain
        </label>
      </div>
      {shown.length > 0 ? (
        <Tree nodes={shown} unfolded={needle ? Number.POSITIVE_INFINITY : 1} explained={explained} />
      ) : (
        <p class="empty">{needle ? "No field matches." : "Every field has its default value."}</p>
      )}
    </>
  );
}

function withoutDefaults(nodes: MetadataNode[]): MetadataNode[] {
  return nodes
    .filter((node) => !node.default)
    .map((node) => (node.children ? { ...node, children: withoutDefaults(node.children) } : node));
}

/** The nodes that hold the text in their name, value or help, whole, and the paths that lead to them. */
function matching(nodes: MetadataNode[], needle: string): MetadataNode[] {
  return nodes.flatMap((node) => {
    if (`${node.name} ${node.value ?? ""} ${node.help ?? ""}`.toLowerCase().includes(needle)) return node;
    const children = matching(node.children ?? [], needle);
    return children.length > 0 ? { ...node, children } : [];
  });
}

/** `unfolded` is the number of levels whose children show at first. */
function Tree({
  nodes,
  unfolded,
  explained,
}: {
  nodes: MetadataNode[];
  unfolded: number;
  explained: boolean;
}) {
  return (
    <ul class="tree">
      {nodes.map((node, index) => {
        const label = (
          <span class={node.default ? "field default" : "field"} title={node.help}>
            <span class="name">{node.name}</span> <span class="value">{node.value}</span>
            {explained && node.help && <small>{node.help}</small>}
          </span>
        );
        return (
          <li key={`${node.name} ${index}`}>
            {node.children?.length ? (
              <details open={unfolded > 0}>
                <summary>{label}</summary>
                <Tree nodes={node.children} unfolded={unfolded - 1} explained={explained} />
              </details>
            ) : (
              label
            )}
          </li>
        );
      })}
    </ul>
  );
}
