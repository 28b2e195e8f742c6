/**
 * The name under which the site holds one of clang's files, gzipped. It does not end in .gz, because
 * some hosts would then have the browser decompress it, and others not.
 */
export const packedName = (name: string): string => `${name}.packed`;
