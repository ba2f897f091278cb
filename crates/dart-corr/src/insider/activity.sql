-- What people did with files, from every source that shows it.
-- $1 matches the names of documents and archives, $2 the programs of interest, and $3 the addresses of interest.
-- $4 is whether the case has any artifact that is named here. If not, the scans for them are left out.
WITH records AS NOT MATERIALIZED (
    SELECT *, len(assumed) > 0 AS is_assumed FROM moments
), dated AS NOT MATERIALIZED (
    FROM records WHERE $4::BOOLEAN
), events AS MATERIALIZED (
    -- Unpacking `fields` is most of a scan's time, so one scan serves all the events that need them.
    SELECT ref, host, tick, is_assumed, log, "user", event_id, CASE
        WHEN event_id IN (4663, 5145) THEN json_extract_string(fields,
            ['SubjectUserName', 'ObjectName', 'RelativeTargetName', 'ShareName', 'Task', 'AccessMask'])
        WHEN event_id = 4624 THEN [fields->>'LogonType']
        WHEN regexp_matches(fields, '(?i)USBSTOR[\\#]+Disk&')
            THEN [coalesce(fields->>'device', regexp_extract(fields, '(?i)USBSTOR[\\#]+(Disk&[^\\#"]+)', 1))]
    END AS texts
    FROM records WHERE event_id IN (400, 410, 1006, 2003, 6416, 20001, 4624, 4663, 5145) AND CASE
        WHEN event_id IN (4663, 5145) THEN channel = 'Security' AND regexp_matches(coalesce(texts[2], texts[3]), $1)
        WHEN event_id = 4624 THEN texts[1] IN ('2', '7', '10', '11') AND NOT is_system_account("user")
        ELSE texts IS NOT NULL
    END
), noise AS (
    SELECT '(?i)[\\/](windows|program files[^\\/]*|programdata|appdata|library|node_modules)[\\/]|(^|[\\/])(~\$|\$[ir]|\*)' AS folders,
           '(?i)\\burn\\burn\\' AS but
), opened AS (
    SELECT ref, host, tick, is_assumed, log, "user", 'opened' AS kind,
           CASE WHEN starts_with(fields->>'network_path', '\\') AND (fields->>'drive_type') IS NULL
                THEN fields->>'network_path' ELSE path END AS object,
           fields->>'drive_type' AS drive_type, fields->>'volume_serial' AS serial, fields->>'volume_label' AS label,
           -- A copy is created anew, and keeps the time at which its original was changed.
           CASE WHEN (fields->>'target_created') > (fields->>'target_modified') THEN fields->>'target_created' END AS copied_at,
           fields->>'mft_entry' AS entry, fields->>'mft_sequence' AS sequence
    FROM dated
    WHERE path IS NOT NULL AND (
        artifact IN ('jumplist', 'recent_item', 'activitiescache', 'internet_explorer_history') AND time_kind <> 'file_created'
        OR artifact = 'shellbags' AND NOT starts_with(time_kind, 'folder_')
        OR artifact = 'lnk' AND time_kind IN ('target_created', 'target_accessed') AND NOT is_runnable(path))
), journal AS NOT MATERIALIZED (
    SELECT ref, host, tick, is_assumed, log, source, coalesce(path, fields->>'name') AS object, path IS NULL AS is_bare,
           fields->>'action' AS action, fields->>'entry' AS entry, try_cast(fields->>'usn' AS UBIGINT) AS usn,
           fields->>'parent_entry' AS parent_entry, fields->>'parent_sequence' AS parent_sequence
    FROM dated WHERE artifact = 'usnjrnl' AND regexp_matches(fields, '"action":"(created|deleted|renamed_)')
), renames AS MATERIALIZED (
    FROM (
        SELECT *, lag(object) OVER same_file AS earlier, lag(ref) OVER same_file AS earlier_ref,
               lag(action) OVER same_file AS earlier_action
        FROM journal WHERE starts_with(action, 'renamed_') WINDOW same_file AS (PARTITION BY source, entry ORDER BY usn, ref)
    ) WHERE action = 'renamed_to' AND earlier_action = 'renamed_from'
        AND (regexp_matches(earlier, $1) OR regexp_matches(object, $1)) AND NOT regexp_matches(object, '(?i)\.te?mp$')
), files AS NOT MATERIALIZED (
    SELECT ref, host, tick, is_assumed, log, path, time_kind, fields->>'entry' AS entry, fields->>'sequence' AS sequence,
           (fields->>'directory') = 'true' AS is_folder
    FROM dated WHERE artifact = 'mft' AND time_kind IN ('created', 'fn_created') AND path IS NOT NULL
), changes AS MATERIALIZED (
    SELECT * EXCLUDE (action), 'renamed' AS kind FROM renames
    UNION ALL BY NAME
    (SELECT DISTINCT ON (source, entry, object, action, tick // ticks(60)) * EXCLUDE (action), action AS kind FROM journal
     WHERE action IN ('created', 'deleted') AND (
         regexp_matches(object, $1) OR regexp_matches(object, $2) AND regexp_matches(object, '(?i)\.(exe|msi|pf)$')
         OR base_name(object) IN (SELECT base_name(object) FROM renames))
     ORDER BY source, entry, object, action, tick // ticks(60), usn, ref)
), folders AS (
    -- An exported journal has no paths, but the file table may still hold the folder.
    SELECT host, entry, sequence, min(path) AS folder, arg_min(ref, (path, ref)) AS folder_ref FROM files
    WHERE is_folder AND EXISTS (FROM changes WHERE is_bare) GROUP BY ALL
), handled AS MATERIALIZED (
    SELECT * EXCLUDE (entry, sequence) FROM opened
    UNION ALL BY NAME
    SELECT ref, changes.host, tick, is_assumed, log, kind, object, earlier, earlier_ref, folder, folder_ref
    FROM changes LEFT JOIN folders ON is_bare AND folders.host IS NOT DISTINCT FROM changes.host
        AND folders.entry = parent_entry AND folders.sequence = parent_sequence
    UNION ALL BY NAME
    -- A file's name is dated when it came to this volume, which its other times need not be.
    SELECT arg_max(ref, (tick, ref)) AS ref, host, max(tick) AS tick, false AS is_assumed, 'mft' AS log, 'created' AS kind, path AS object
    FROM files WHERE regexp_matches(path, $1) OR regexp_matches(path, $2) AND regexp_matches(path, '(?i)\.(exe|msi|pf)$')
    GROUP BY host, path
    UNION ALL BY NAME
    -- With no journal, a shortcut still remembers the name that an entry of the file table had.
    SELECT arg_max(files.ref, (files.tick, files.ref)) AS ref, files.host, max(opened.tick) AS tick, true AS is_assumed, 'mft' AS log,
           'renamed' AS kind, path AS object, min(object) AS earlier, arg_min(opened.ref, (object, opened.ref)) AS earlier_ref
    FROM files JOIN opened ON opened.host IS NOT DISTINCT FROM files.host AND opened.entry = files.entry AND opened.sequence = files.sequence
    WHERE regexp_matches(object, $1) AND base_name(object) <> base_name(path) AND NOT is_folder
        AND parse_dirpath(on_volume(object), 'backslash') = parse_dirpath(on_volume(path), 'backslash')
        AND base_name(path) NOT IN (SELECT base_name(object) FROM renames)
    GROUP BY files.host, path
    UNION ALL BY NAME
    SELECT ref, host, tick, is_assumed, log, "user", CASE artifact WHEN 'recyclebin' THEN 'deleted' ELSE 'created' END AS kind, path AS object
    FROM (FROM dated WHERE artifact = 'recyclebin' UNION ALL FROM records WHERE event_id = 11 AND process_guid IS NOT NULL)
    WHERE regexp_matches(path, $1)
    UNION ALL BY NAME
    SELECT ref, host, tick, is_assumed, log, "user", CASE WHEN (fields->>'action') = 'uploaded' THEN 'uploaded' ELSE 'synced' END AS kind,
           path AS object, fields->>'account' AS label
    FROM dated WHERE path IS NOT NULL AND (
        artifact IN ('dropbox_sync', 'google_drive_log') AND (fields->>'action') = 'uploaded'
        OR artifact IN ('onedrive_log', 'google_drive_item') AND regexp_matches(path, $1))
), audited AS (
    SELECT ref, host, tick, is_assumed, log, texts[1] AS "user", coalesce(texts[2], texts[3]) AS object, texts[4] AS label,
           CASE WHEN event_id = 5145 THEN 'network' WHEN texts[5] IN ('12812', 'Removable Storage') THEN 'removable' END AS drive_type,
           CASE WHEN event_id = 4663 AND texts[6] IN ('0x2', '0x4', '0x6') THEN 'created' ELSE 'opened' END AS kind
    FROM events WHERE event_id IN (4663, 5145)
), everything AS (
    SELECT handled.* FROM handled, noise
    WHERE regexp_matches(object, $2) OR regexp_matches(concat(folder, '\', object), but)
        OR NOT regexp_matches(concat(folder || '\', object), folders)
    UNION ALL BY NAME
    -- A file server audits millions of reads, so only those of files that are met elsewhere are kept.
    (SELECT DISTINCT ON (host, "user", object, kind, tick // ticks(86400)) * FROM audited
     WHERE drive_type = 'removable' OR base_name(object) IN (
         SELECT base_name(object) FROM handled UNION SELECT base_name(object) FROM audited WHERE drive_type = 'removable')
     ORDER BY host, "user", object, kind, tick // ticks(86400), tick, ref)
    UNION ALL BY NAME
    (SELECT DISTINCT ON (host, "user", process, log, tick // ticks(3600)) ref, host, tick, is_assumed, log, "user", 'ran' AS kind,
            process AS object
     FROM records WHERE process IS NOT NULL AND (event_id IN (1, 4688) OR artifact IN ('prefetch', 'bam', 'userassist', 'pca', 'srum'))
         AND (regexp_matches(process, $2) OR base_name(process) = 'cipher.exe' AND regexp_matches(command_line, '(?i) /w'))
     ORDER BY host, "user", process, log, tick // ticks(3600), tick, ref)
    UNION ALL BY NAME
    SELECT ref, host, tick, is_assumed, log, "user", 'created' AS kind, path AS object FROM dated
    WHERE (artifact = 'amcache' AND time_kind <> 'linked' OR ends_with(artifact, '_downloads'))
        AND regexp_matches(path, $2) AND regexp_matches(path, '(?i)\.(exe|msi|zip)$')
    UNION ALL BY NAME
    SELECT ref, host, tick, is_assumed, log, "user", 'visited' AS kind, fields->>'url' AS object FROM dated
    WHERE artifact IN ('chromium_history', 'firefox_history', 'safari_history', 'internet_explorer_history')
        AND regexp_matches(fields->>'url', $3)
    UNION ALL BY NAME
    SELECT ref, host, tick, is_assumed, log, 'attached' AS kind,
           coalesce(fields->>'device', regexp_extract(fields, '(?i)USBSTOR[\\#]+(Disk&[^\\#"]+)', 1)) AS object
    FROM dated WHERE time_kind <> 'last_removed' AND (
        artifact = 'usbstor' OR artifact = 'usb_device' AND contains(fields->>'functions', 'storage')
        OR artifact = 'setupapi' AND regexp_matches(fields, '(?i)USBSTOR[\\#]+Disk&'))
    UNION ALL BY NAME
    SELECT ref, host, tick, is_assumed, log, 'attached' AS kind, texts[1] AS object FROM events WHERE event_id NOT IN (4624, 4663, 5145)
    UNION ALL BY NAME
    (SELECT DISTINCT ON (host, "user", tick // ticks(3600)) ref, host, tick, is_assumed, log, "user", 'logged_on' AS kind, "user" AS object
     FROM events WHERE event_id = 4624 AND EXISTS (FROM handled)
     ORDER BY host, "user", tick // ticks(3600), tick, ref)
    UNION ALL BY NAME
    SELECT file.ref, file.host, file.tick, file.is_assumed, file.log, 'mailed' AS kind, file.fields->>'name' AS object,
           regexp_extract(message.fields->>'to', '[\w.+-]+@[\w.-]+') AS label, file.fields->>'from' AS sender, message.ref AS message_ref
    FROM dated file JOIN dated message USING (source, locator) WHERE file.artifact = 'email_attachment' AND message.artifact = 'email'
)
SELECT * EXCLUDE (tick), spelled(tick) AS time FROM everything WHERE object <> '' ORDER BY tick, ref, kind, object
