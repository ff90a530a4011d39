package io.tagwell.api.baseline;

import aQute.bnd.differ.Baseline;
import aQute.bnd.differ.DiffPluginImpl;
import aQute.bnd.header.Attrs;
import aQute.bnd.header.Parameters;
import aQute.bnd.osgi.Analyzer;
import aQute.bnd.osgi.Builder;
import aQute.bnd.osgi.Clazz;
import aQute.bnd.osgi.Descriptors.TypeRef;
import aQute.bnd.osgi.Instructions;
import aQute.bnd.osgi.Processor;
import aQute.bnd.service.diff.Delta;
import aQute.bnd.service.diff.Tree;
import aQute.bnd.service.diff.Type;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * bnd's tree of an exported package, as text. A line is a node: its indent, its type, its name and, where they are not
 * {@code [minor major]}, what adding and removing it cost.
 */
final class Signatures {
    private static final String API = "<api>";
    private static final Pattern LINE = Pattern.compile(" *(\\w+) (.*?)(?: \\[(\\w+) (\\w+)])?");

    private Signatures() {}

    /** The text of each package that these classes export. */
    static SortedMap<String, String> of(Path classes) throws Exception {
        try (Builder builder = new Builder()) {
            builder.addClasspath(classes.toFile());
            builder.setProperty("-includepackage", "*");
            try (Analyzer analyzer = new Analyzer(builder.build()) {
                /** What is inherited from the JDK differs from one JDK to the next. */
                @Override
                public Clazz findClass(TypeRef type) throws Exception {
                    return type.isJava() ? null : super.findClass(type);
                }
            }) {
                SortedMap<String, String> texts = new TreeMap<>();
                for (Tree each : new DiffPluginImpl().tree(analyzer).get(API).getChildren()) {
                    if (each.getType() == Type.PACKAGE) {
                        texts.put(each.getName(), print(each, ""));
                    }
                }
                return texts;
            }
        }
    }

    /** What bnd's baselining says of each package whose version does not show its change. */
    static List<String> unversionedChanges(Collection<String> older, Collection<String> newer) throws Exception {
        Tree before = bundle(older);
        Tree after = bundle(newer);
        try (Processor reporter = new Processor()) {
            return new Baseline(reporter, new DiffPluginImpl())
                    .baseline(after, exports(after), before, exports(before), new Instructions()).stream()
                            .filter(info -> info.mismatch)
                            .map(info -> "%s is %s, and must be %s:%n%s"
                                    .formatted(info.packageName, info.newerVersion, info.suggestedVersion, info.reason))
                            .toList();
        }
    }

    private static String print(Tree node, String indent) {
        StringBuilder text = new StringBuilder(indent + lower(node.getType()) + " " + node.getName());
        if (node.ifAdded() != Delta.MINOR || node.ifRemoved() != Delta.MAJOR) {
            text.append(" [%s %s]".formatted(lower(node.ifAdded()), lower(node.ifRemoved())));
        }
        text.append('\n');
        for (Tree child : node.getChildren()) {
            text.append(print(child, indent + " "));
        }
        return text.toString();
    }

    private static Tree bundle(Collection<String> packages) throws Exception {
        String indented = String.join("", packages).indent(2);
        Deque<String> lines = new ArrayDeque<>(
                ("bundle api\n api " + API + "\n" + indented).lines().toList());
        return new DiffPluginImpl().deserialize(parse(lines, ""));
    }

    private static Tree.Data parse(Deque<String> lines, String indent) {
        String text = lines.remove();
        Matcher line = LINE.matcher(text);
        if (!line.matches()) {
            throw new IllegalArgumentException("Not a line of a baseline: " + text);
        }
        Tree.Data node = new Tree.Data();
        node.type = Type.valueOf(upper(line.group(1)));
        node.name = line.group(2);
        node.add = line.group(3) == null ? Delta.MINOR : Delta.valueOf(upper(line.group(3)));
        node.rem = line.group(4) == null ? Delta.MAJOR : Delta.valueOf(upper(line.group(4)));
        List<Tree.Data> children = new ArrayList<>();
        while (!lines.isEmpty() && lines.peek().startsWith(indent + " ")) {
            children.add(parse(lines, indent + " "));
        }
        node.children = children.toArray(Tree.Data[]::new);
        return node;
    }

    private static Parameters exports(Tree bundle) {
        Parameters exports = new Parameters();
        for (Tree each : bundle.get(API).getChildren()) {
            Attrs attributes = new Attrs();
            Stream.of(each.getChildren())
                    .filter(child -> child.getType() == Type.VERSION)
                    .forEach(version -> attributes.put("version", version.getName()));
            exports.put(each.getName(), attributes);
        }
        return exports;
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    private static String upper(String word) {
        return word.toUpperCase(Locale.ROOT);
    }
}
