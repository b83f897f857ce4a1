/** Whether a path is the folder or lies under it. Both are absolute and normalised; the disk is not read. */
export function isWithin(file: string, folder: string): boolean {
  return file === folder || file.startsWith(folder === "/" ? folder : `${folder}/`);
}
