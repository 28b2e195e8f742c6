// The Compare panel's controls for machine code. machine/respond.ts says what the baselines mean.

import { useContext, useRef, useState } from "preact/hooks";
import { Picker } from "../app/Picker.tsx";
import { CompilerContext } from "../compiler/context.ts";
import { messageOf } from "../format.ts";
import type { CompareData } from "../generated/protocol.ts";
import { readNamed } from "../machine/files.ts";
import { needsClang } from "../session/language.ts";
import { restoreOptions } from "../session/options.ts";
import type { PanelProps } from "./panel.ts";

/** Picks what an open binary is compared with, of all that needs no other file. */
export function BinaryBaseline({ session, inspected, onChange }: PanelProps<CompareData>) {
  const { member, ours } = session.compare ?? {};
  const others = inspected?.members.filter(({ name }) => name !== inspected.member) ?? [];
  const choices: [string, string][] = [
    ["", "the unedited code"],
    ...(session.source ? [["ours", "genplay's code"] as [string, string]] : []),
    ...others.map(({ name, device }): [string, string] => [`member ${name}`, `${device} (${name})`]),
  ];
  const pick = (value: string) => {
    const baseline = value === "ours" ? { ours: true } : { member: value.slice("member ".length) };
    onChange({ compare: { ...(value ? baseline : {}), profile: session.compare?.profile } });
  };
  return (
    <Picker
      label="Against"
      value={ours ? "ours" : member ? `member ${member}` : ""}
      choices={choices}
      onPick={pick}
    />
  );
}

/** Makes a file the baseline: a binary, or a text in any language. */
export function OpenBaseline({ data, session, onChange }: PanelProps<CompareData>) {
  const compiler = useContext(CompilerContext);
  const chooser = useRef<HTMLInputElement>(null);
  const [problem, setProblem] = useState("");
  const openChosen = async () => {
    const file = chooser.current?.files?.[0];
    if (!file || !compiler || !chooser.current) return;
    // Or the same file, built again, could not be chosen again.
    chooser.current.value = "";
    try {
      const { binary, source, language } = await readNamed(compiler, file, data.current.target);
      // A source beside a binary is built as that was.
      const options = (session.binary && restoreOptions(data.current.options)) ?? {};
      const baseline = binary ? { binary } : { source, language, options };
      onChange({ compare: { ...baseline, profile: session.compare?.profile } });
      setProblem("");
    } catch (error) {
      setProblem(messageOf(error));
    }
  };
  return (
    <>
      <button
        type="button"
        class="button outlined"
        title="Takes a zebin or a source as the baseline"
        onClick={() => chooser.current?.click()}
      >
        Open…
      </button>
      <input type="file" hidden ref={chooser} onChange={openChosen} />
      {problem && (
        <p class="problem error" role="alert">
          {problem}
        </p>
      )}
    </>
  );
}

/** A source in the editor keeps the user's options, under which it may be another program than the binary's. */
export function OtherBuildOptions({ data: { baseline }, session, onChange }: PanelProps<CompareData>) {
  const { clOptions } = baseline.options;
  const isItsSource = baseline.file && !session.binary && needsClang(session.language);
  if (!isItsSource || !clOptions || clOptions === session.options?.clOptions) return null;
  return (
    <p>
      {baseline.file} was built with <code>{clOptions}</code>, and this text is not.{" "}
      <button type="button" onClick={() => onChange({ options: { ...session.options, clOptions } })}>
        Build it with those options
      </button>
    </p>
  );
}
