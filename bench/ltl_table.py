"""Times LTL formulas that hold beside `trawl explore -o`, and beside Spin if that is on PATH."""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from dataclasses import dataclass, field
from pathlib import Path

from explore_table import fastest_in_turns, generate, run


@dataclass
class Net:
    """A place/transition net, by the ids in its file."""

    tokens: dict[str, int] = field(default_factory=dict)
    takes: dict[str, dict[str, int]] = field(default_factory=dict)
    puts: dict[str, dict[str, int]] = field(default_factory=dict)


def read_net(path: Path) -> Net:
    root = ElementTree.parse(path).getroot()
    net = Net()
    for place in root.iterfind(".//{*}place"):
        net.tokens[place.attrib["id"]] = int(place.findtext("{*}initialMarking/{*}text", "0"))
    for transition in root.iterfind(".//{*}transition"):
        net.takes[transition.attrib["id"]], net.puts[transition.attrib["id"]] = {}, {}
    for arc in root.iterfind(".//{*}arc"):
        source, target = arc.attrib["source"], arc.attrib["target"]
        weight = int(arc.findtext("{*}inscription/{*}text", "1"))
        if source in net.tokens:
            net.takes[target][source] = weight
        else:
            net.puts[source][target] = weight
    return net


def questions(net: Net) -> dict[str, list[str]]:
    """Each holds in every net, but only the product with the whole graph shows that."""
    name = next(name for name, taken in net.takes.items() if taken and net.puts[name])
    t, p, q = f'"{name}"', f'"{next(iter(net.takes[name]))}"', f'"{next(iter(net.puts[name]))}"'
    return {
        "response": ["--ltl", f"G (enabled({t}) -> F {p})"],
        "recurrence": ["--ltl", f"G F {q} -> G F ({p} | {q})"],
        "event": ["--ltl", f"G (fired({t}) -> F {q})"],
        "fair": ["--fair", name, "--ltl", f"G (enabled({t}) -> F (!enabled({t}) | {q}))"],
    }


def print_costs(nets: list[Path], trawl: str, repeats: int, folder: Path) -> None:
    print("| net | `explore -o`, s | response | recurrence | event | fair |")
    print("|---|--:|--:|--:|--:|--:|")
    for net in nets:
        commands = [[trawl, "explore", str(net), "-o", str(folder / "graph.trawl")]]
        commands += [[trawl, "check", str(net), *words] for words in questions(read_net(net)).values()]
        saving, *checks = fastest_in_turns(commands, repeats)
        ratios = " | ".join(f"{check.seconds / saving.seconds:.2f}" for check in checks)
        print(f"| {net.stem} | {saving.seconds:.2f} | {ratios} |", flush=True)


def promela(net: Net, claim: str) -> str:
    """One process with one indivisible step for each transition, which Spin explores fastest."""
    lines = [f"byte {place} = {count};" for place, count in net.tokens.items()]
    lines.append("active proctype net() { do")
    for name, taken in net.takes.items():
        guard = " && ".join(f"{place} >= {weight}" for place, weight in taken.items())
        effects = [f"{place} = {place} - {weight}" for place, weight in taken.items()]
        effects += [f"{place} = {place} + {weight}" for place, weight in net.puts[name].items()]
        lines.append(f":: d_step {{ {guard} -> {'; '.join(effects)} }}")
    return "\n".join([*lines, "od }", f"ltl claim {{ {claim} }}", ""])


def print_beside_spin(trawl: str, repeats: int, folder: Path) -> None:
    net = folder / "kanban-5.pnml"
    net.write_text(run([str(Path(trawl).with_name("make_net")), "kanban", "5"]).output)
    print("\n| kanban-5 | trawl s | Spin s | times as fast |\n|---|--:|--:|--:|")
    for claim in (
        "[] ((working1 == 5) -> <> (cards1 == 0))",
        "([] <> (rework1 > 0)) -> ([] <> (cards1 < 5))",
    ):
        (folder / "net.pml").write_text(promela(read_net(net), claim))
        for step in ("spin -a net.pml", "cc -O2 -w -DMEMLIM=16000 -DNOFAIR -DNOBOUNDCHECK -o pan pan.c"):
            subprocess.run(step.split(), cwd=folder, check=True, stdout=subprocess.DEVNULL)
        own, peer = fastest_in_turns(
            [
                [trawl, "check", str(net), "--ltl", claim, "--json"],
                [str(folder / "pan"), "-a", "-n", "-m12000000", "-w24"],
            ],
            repeats,
        )
        agree = json.loads(own.output)["results"][0]["verdict"] and "errors: 0" in peer.output
        if not agree or "too small" in peer.output:
            sys.exit(f"Spin did not prove {claim}:\n{peer.output}")
        print(f"| `{claim}` | {own.seconds:.2f} | {peer.seconds:.2f} | {peer.seconds / own.seconds:.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench ltl", description=__doc__)
    parser.add_argument("nets", nargs="*", type=Path, help="default: generated nets")
    parser.add_argument("--trawl", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--repeats", type=int, default=3, help="the fastest run counts")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        nets = options.nets or generate(options.trawl.with_name("make_net"), folder)
        print_costs(nets, str(options.trawl), options.repeats, folder)
        if shutil.which("spin"):
            print_beside_spin(str(options.trawl), options.repeats, folder)


if __name__ == "__main__":
    main()
