/** The {@code pipeline assets} commands and their text. Start at {@code AssetsCommand}. */
@NullMarked
package dev.penstock.cli.internal.asset;

import org.jspecify.annotations.NullMarked;
