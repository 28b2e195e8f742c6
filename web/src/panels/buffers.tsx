import { useMemo } from "preact/hooks";
import { count } from "../format.ts";
import type { BufferData, FieldData, SymbolData } from "../generated/protocol.ts";
import type { Panel, PanelProps } from "./panel.ts";

export const buffers: Panel<BufferData[]> = {
  title: "Buffers",
  description: "Constants, strings and globals, byte by byte",
  Body,
  isEmpty: (data) => data.length === 0,
  Summary: ({ data }) => {
    const total = data.reduce((sum, buffer) => sum + buffer.allocSize, 0);
    return total > 0 ? <span>{count(total, "byte")}</span> : null;
  },
};

const bytesPerRow = 8;

function Body({ data, session: { language } }: PanelProps<BufferData[]>) {
  return useMemo(() => {
    if (data.length === 0 && language === "glsl") {
      return <p class="empty">No constant data. The shader's buffers and textures are in the Run panel.</p>;
    }
    if (data.length === 0) {
      return (
        <p class="empty">
          No program-scope data. A variable in <code>addrspace(1)</code> or <code>addrspace(2)</code> appears
          here once a kernel uses it.
        </p>
      );
    }
    return (
      // biome-ignore lint/a11y/noNoninteractiveTabindex: keys must be able to scroll it
      <div class="sheet" tabIndex={0}>
        {data.map(({ name, allocSize, align, symbols }) => (
          <div key={name}>
            <h3 class="heading">
              <span class="kind">buffer</span> <code>{name}</code>
              <span class="aside">
                {count(allocSize, "byte")}, aligned to {align}
              </span>
            </h3>
            {symbols.map((symbol) => (
              <SymbolView key={symbol.name} {...symbol} />
            ))}
          </div>
        ))}
      </div>
    );
  }, [data, language]);
}

function SymbolView(symbol: SymbolData) {
  const { name, size, padding, omitted, zeros } = symbol;
  const width = columnWidth(symbol);
  return (
    <>
      {padding > 0 && <p class="gap">{count(padding, "byte")} of padding</p>}
      <div class="symbol" data-symbol={name} tabIndex={-1}>
        <h4>
          <code>@{name}</code> <span class="aside">{count(size, "byte")}</span>
        </h4>
        {rowsOf(symbol).map((row) => (
          <HexRow key={row.offset} {...row} width={width} />
        ))}
        {omitted > 0 && <p class="gap">{count(omitted, "more byte")}, not shown</p>}
        {zeros > 0 && <p class="gap">{count(zeros, "zero byte")}, allocated but not stored</p>}
      </div>
    </>
  );
}

/** The characters that each value is given, so that a table of numbers lines up. Other data runs on. */
function columnWidth({ fields }: SymbolData): number {
  const table = fields.every(
    ({ type, size, target }) => type === fields[0]?.type && size <= bytesPerRow && !target,
  );
  return table ? Math.max(0, ...fields.map(({ value = "" }) => value.length)) : 0;
}

interface Row {
  offset: number;
  /** Each byte, with the class that tells it from the bytes of the neighbouring fields. */
  bytes: { hex: string; kind: string }[];
  /** The fields that start in this row. */
  fields: FieldData[];
}

function rowsOf({ offset, data, fields }: SymbolData): Row[] {
  const bytes = (data.match(/../g) ?? []).map((hex) => ({ hex, kind: "padding" }));
  const rows: Row[] = [];
  for (let start = 0; start < bytes.length; start += bytesPerRow) {
    rows.push({ offset: offset + start, bytes: bytes.slice(start, start + bytesPerRow), fields: [] });
  }
  fields.forEach((field, index) => {
    const start = field.offset - offset;
    rows[Math.floor(start / bytesPerRow)]?.fields.push(field);
    for (const byte of bytes.slice(start, start + field.size)) {
      byte.kind = field.target ? "pointer" : index % 2 ? "odd" : "even";
    }
  });
  return rows;
}

function HexRow({ offset, bytes, fields, width }: Row & { width: number }) {
  return (
    <div class="hex">
      <span class="offset">{offset.toString(16).padStart(4, "0")} </span>
      <span class="bytes">
        {bytes.map(({ hex, kind }) => (
          <span class={kind} title={kind === "padding" ? "padding" : undefined}>{`${hex} `}</span>
        ))}
      </span>
      <span class="values">
        {fields.map(({ path, type, value, target }) => (
          <span title={`${path}: ${type}`}>
            {target?.buffer ? (
              <button
                type="button"
                class="link"
                onClick={(event) => follow(event.currentTarget, target.symbol)}
              >
                {value}
              </button>
            ) : (
              value?.padStart(width)
            )}{" "}
          </span>
        ))}
      </span>
    </div>
  );
}

function follow(pointer: HTMLElement, target: string): void {
  pointer
    .closest(".sheet")
    ?.querySelector<HTMLElement>(`[data-symbol="${CSS.escape(target)}"]`)
    ?.focus();
}
