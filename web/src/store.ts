import { useLayoutEffect, useState } from "preact/hooks";

/** Holds one immutable state object, and tells its subscribers when that is replaced. */
export class Store<State> {
  #state: State;
  #subscribers = new Set<(previous: State) => void>();

  constructor(state: State) {
    this.#state = state;
  }

  get state(): State {
    return this.#state;
  }

  update(change: Partial<State>): void {
    const previous = this.#state;
    this.#state = { ...previous, ...change };
    for (const subscriber of this.#subscribers) subscriber(previous);
  }

  subscribe(subscriber: (previous: State) => void): () => void {
    this.#subscribers.add(subscriber);
    return () => this.#subscribers.delete(subscriber);
  }
}

/** Renders the calling component again whenever the store changes. */
export function useStore<State>(store: Store<State>): State {
  const [, setState] = useState(store.state);
  useLayoutEffect(() => store.subscribe(() => setState(store.state)), [store]);
  return store.state;
}
