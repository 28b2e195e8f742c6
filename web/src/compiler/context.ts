import { createContext } from "preact";
import type { Compiler } from "./client.ts";

/** The playground's compiler, for a component that has a job of its own for it. */
export const CompilerContext = createContext<Compiler | undefined>(undefined);
