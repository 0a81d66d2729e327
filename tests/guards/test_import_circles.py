from graphlib import TopologicalSorter

import grimp


def test_no_module_of_the_core_imports_itself_through_others():
    graph = grimp.build_graph("memory", cache_dir=None)
    core = graph.find_descendants("memory.core")
    imports = {module: graph.find_modules_directly_imported_by(module) & core for module in core}
    # A circle raises CycleError, which names its modules.
    order = list(TopologicalSorter(imports).static_order())
    assert order.index("memory.core.snapshot.current") < order.index("memory.core.visibility")
