/** The sidecar's tools that work on the page itself, and so are approved like an action. */
const ON_THE_PAGE = ['performance_start_trace', 'lighthouse_audit', 'take_heapsnapshot', 'get_css_styles'];

/** Those that only finish or examine what an approved one recorded. */
const ON_A_RECORDING =
  /^(performance_(stop_trace|analyze_insight)|(get|query|analyze)_heapsnapshot_\w+|compare_heapsnapshots|close_heapsnapshot)$/;

export const touchesPage = (name: string): boolean => ON_THE_PAGE.includes(name);

/** A list of what is offered, not of what is held back, so that a new input tool in the package stays out. */
export const isOffered = (name: string): boolean => touchesPage(name) || ON_A_RECORDING.test(name);

export function reloads(name: string, input: Record<string, unknown>): boolean {
  if (name === 'performance_start_trace') return input.reload !== false;
  return name === 'lighthouse_audit' && input.mode !== 'snapshot';
}
