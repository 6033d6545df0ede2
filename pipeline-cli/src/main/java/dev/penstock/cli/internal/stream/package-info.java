/**
 * The {@code streams} command. Start at {@link dev.penstock.cli.internal.stream.StreamsCommand}.
 */
@NullMarked
package dev.penstock.cli.internal.stream;

import org.jspecify.annotations.NullMarked;
