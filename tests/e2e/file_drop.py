"""Drops a file on a window as a file manager would, by the XDND protocol."""

from Xlib import X, Xatom, display
from Xlib.protocol import event

VERSION = 5


def drop_file(window, path):
    server = display.Display(window.display.name)
    source = server.screen().root.create_window(0, 0, 1, 1, 0, X.CopyFromParent)
    target = server.create_resource_object("window", int(window.id))
    uri_list = server.intern_atom("text/uri-list")
    source.set_selection_owner(server.intern_atom("XdndSelection"), X.CurrentTime)
    for name, *data in [("XdndEnter", VERSION << 24, uri_list, Xatom.STRING, 0),
                        ("XdndPosition", 0, 0, X.CurrentTime, server.intern_atom("XdndActionCopy")),
                        ("XdndDrop", 0, X.CurrentTime, 0, 0)]:
        target.send_event(event.ClientMessage(window=target, client_type=server.intern_atom(name),
                                              data=(32, [source.id, *data])))
    while (request := server.next_event()).type != X.SelectionRequest:
        pass
    request.requestor.change_property(request.property, uri_list, 8,
                                      f"{path.as_uri()}\r\n".encode())
    request.requestor.send_event(event.SelectionNotify(
        time=request.time, requestor=request.requestor, selection=request.selection,
        target=request.target, property=request.property))
    while server.next_event().type != X.ClientMessage:
        pass
    server.close()
