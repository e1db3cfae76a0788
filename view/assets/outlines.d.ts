/** Each piece's squares in orientation 0, from its anchor. `page::script` defines it from the rules. */
declare const OUTLINES: Record<string, [number, number][]>;
