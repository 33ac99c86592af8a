const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

/** A different public address for each index. No two are neighbours, so none can be merged. */
const address = (index) => `44.${(index >> 15) & 255}.${(index >> 7) & 255}.${(index & 127) * 2}/32`;

module.exports = { address, times };
