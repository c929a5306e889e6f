/** Every zone to choose from. The browser's list lacks UTC, and may know `chosen` by another name. */
export function zoneOptions(chosen: string) {
  const zones = [...new Set(['UTC', chosen, ...Intl.supportedValuesOf('timeZone')])].toSorted();
  return zones.map((value) => ({ value, label: value.replaceAll('_', ' ') }));
}
