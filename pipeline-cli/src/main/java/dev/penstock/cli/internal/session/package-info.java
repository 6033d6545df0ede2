/** The options, store and output that all commands share. Start at {@code BaseCommand}. */
@NullMarked
package dev.penstock.cli.internal.session;

import org.jspecify.annotations.NullMarked;
