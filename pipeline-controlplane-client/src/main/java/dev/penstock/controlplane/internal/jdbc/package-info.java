/**
 * The store on SQLite or PostgreSQL. The classes here implement its interfaces by running
 * transactions. Each feature has a package below, in which a repository holds the SQL and the rules
 * work on plain records.
 */
@NullMarked
package dev.penstock.controlplane.internal.jdbc;

import org.jspecify.annotations.NullMarked;
