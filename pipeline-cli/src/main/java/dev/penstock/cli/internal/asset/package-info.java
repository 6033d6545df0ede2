@NullMarked
package dev.penstock.cli.internal.asset;

import org.jspecify.annotations.NullMarked;
