from tests.sources.vendor import Raw, Vendor, add_source, check_connector, connect, states, sync


def hubspot(vendor, request):
    path, args = request.path, request.args
    if path.endswith("/contacts"):
        return Raw(403, {"category": "MISSING_SCOPES", "message": "Needs more scopes."})
    if "/pipelines/" in path:
        return {"results": [{"id": "0", "stages": [{"id": "1", "label": "Waiting on us"}]}]}
    if "/associations/" in path:
        return Raw(207, {"results": [{"from": {"id": "1"}, "to": [{"toObjectId": 9}]}]})
    if path.endswith("/contacts/batch/read"):
        return {"results": [{"id": "9", "properties": {"email": "jo@example.com"}}]}
    if path.endswith("/search"):
        since, id = (int(each["value"]) for each in args["filterGroups"][0]["filters"])
        found = [r for r in vendor.records.values() if r.at * 1000 >= since and int(r.id) > id]
        records, after = found[:2], "2" if found[2:] else None
    else:
        records, after = vendor.page(args.get("after"))
    results = [
        {
            "id": r.id,
            "properties": {
                "subject": f"Question {r.id}",
                "content": r.text,
                "hs_pipeline_stage": "1",
                "closed_date": r.time if r.id == "3" or "dodo" in r.text else None,
            },
            "createdAt": "2026-12-01T10:00:00.123Z",
            "updatedAt": r.time,
            "archived": False,
        }
        for r in records
    ]
    return {"results": results} | ({"paging": {"next": {"after": after}}} if after else {})


def test_hubspot(vocion):
    config = {"objectType": "tickets", "portalId": 7}
    with Vendor(hubspot) as vendor:
        hit = check_connector(
            vocion,
            vendor,
            "hubspot",
            config,
            is_body=lambda r: r.path.endswith("09/tickets") and "objects" in r.path,
        )
        assert "Waiting on us" in hit["text"]
        assert hit["link"] == "https://app.hubspot.com/contacts/7/record/0-5/3"
        for id in "456":
            vendor.put(id, "emu")
        assert sync(vocion)["changed"] == 3


def test_connecting_advises_a_service_key(vocion):
    with Vendor(hubspot) as vendor:
        assert "Service Key" in connect(vocion, "hubspot", vendor.url).stderr


def test_closing_a_ticket_withdraws_its_review(vocion):
    with Vendor(hubspot) as vendor:
        add_source(vocion, "hubspot", {"objectType": "tickets"}, inbox="support")
        connect(vocion, "hubspot", vendor.url)
        sync(vocion)
        assert states(vocion)[1] == {"HS-1"}
        vendor.put("1", "dodo")
        sync(vocion)
    tickets, waiting = states(vocion)
    assert (tickets["HS-1"], waiting) == (("skipped", "closed in HubSpot"), set())


def test_open_tickets_reach_the_inbox_once_and_one_with_no_address_says_so(vocion):
    with Vendor(hubspot) as vendor:
        add_source(vocion, "hubspot", {"objectType": "tickets"}, inbox="support")
        connect(vocion, "hubspot", vendor.url)
        assert sync(vocion)["tickets"] == {"new": 2}
        vendor.put("1", "emu")
        assert sync(vocion)["tickets"] == {}
    vocion("work", "--once")
    tickets = {ticket["id"]: ticket for ticket in vocion.json("tickets", "list")}
    assert (tickets["HS-1"]["from"], tickets["HS-1"]["state"]) == ("jo@example.com", "in_review")
    assert "no address" in tickets["HS-2"]["reason"]
