import fs from "node:fs";
import path from "node:path";

import Database from "better-sqlite3";
import { drizzle, type BetterSQLite3Database } from "drizzle-orm/better-sqlite3";
import { migrate } from "drizzle-orm/better-sqlite3/migrator";
import { app } from "electron";

import * as schema from "./schema";

let connection: Database.Database | undefined;

/** The process's one database. Usable between `initializeDatabase` and `closeDatabase`. */
export let db: BetterSQLite3Database<typeof schema>;

export function initializeDatabase(): void {
  const folder = app.getPath("userData");
  fs.mkdirSync(folder, { recursive: true });
  connection = new Database(path.join(folder, "sqlite.db"));
  connection.pragma("journal_mode = WAL");
  db = drizzle(connection, { schema });
  migrate(db, { migrationsFolder: path.join(app.getAppPath(), "drizzle") });
}

export function closeDatabase(): void {
  connection?.close();
  connection = undefined;
}
