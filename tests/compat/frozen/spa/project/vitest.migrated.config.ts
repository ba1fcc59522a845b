// Runs the migrated tests, apart from the project's other tests. `migrate` writes the two imports.
import { settings } from "./migrated-tests/support/spa-settings";
import { migratedTests } from "./migrated-tests/support/spa/vitest";

export default migratedTests(settings, import.meta.url);
