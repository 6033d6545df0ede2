@NullMarked
package dev.penstock.cli.internal.session;

import org.jspecify.annotations.NullMarked;
