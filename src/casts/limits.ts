export const ANALYSIS_DEFAULTS = { max_markers: 30, max_tokens: 1_000_000, max_chunks: 16 };
