export const ERRORS = {};

export const WARNINGS = {};
