@NullMarked
package dev.penstock.cli.internal.server;

import org.jspecify.annotations.NullMarked;
