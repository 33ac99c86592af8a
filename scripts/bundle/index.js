// Node takes longer to find hundreds of modules than to run a check, so both the library and the command are bundled.
const { bundleCommand } = require('./command');
const { bundleLibrary } = require('./library');

void Promise.all([bundleLibrary(), bundleCommand()]);
