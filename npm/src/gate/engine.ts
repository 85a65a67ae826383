/** What the rules ask of the JavaScript engine. Each method throws for a zone or a pattern that it does not know. */
export const engine = {
  zoneOffsetSeconds(timeZone: string, unixSeconds: number): number {
    const text = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' }).format(unixSeconds * 1000);
    const [, sign, hours = 0, minutes = 0, seconds = 0] = /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(text) ?? [];
    return (sign === '-' ? -1 : 1) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
  },

  finds: (pattern: string, text: string): boolean => new RegExp(pattern, 'u').test(text),
};
