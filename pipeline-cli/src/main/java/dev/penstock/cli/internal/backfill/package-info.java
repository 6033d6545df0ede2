@NullMarked
package dev.penstock.cli.internal.backfill;

import org.jspecify.annotations.NullMarked;
